def view(s, variant, seat):
    return {}
