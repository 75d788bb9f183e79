def script(env, steps, seed):
    return "scripted"
