def view(s, variant, seat):
    return {}


text = picture = describe = None
