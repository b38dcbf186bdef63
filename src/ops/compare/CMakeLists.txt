register_operator(NAME compare)
