register_operator(NAME reduce)
