register_operator(NAME logical)
