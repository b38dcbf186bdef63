register_operator(NAME index)
