def f(view, legal):
    return legal[0]
