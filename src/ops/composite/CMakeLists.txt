register_operator(NAME composite)
