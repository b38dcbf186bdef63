register_operator(NAME complex)
