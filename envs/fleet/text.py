text = None
