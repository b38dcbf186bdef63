register_operator(NAME rounding)
