class NullGraphics:
    pass
