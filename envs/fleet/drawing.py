picture = None
