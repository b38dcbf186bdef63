register_operator(NAME foreach)
