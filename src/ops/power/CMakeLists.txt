register_operator(NAME power)
