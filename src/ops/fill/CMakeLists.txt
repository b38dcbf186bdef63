register_operator(NAME fill)
