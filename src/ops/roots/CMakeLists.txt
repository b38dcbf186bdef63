register_operator(NAME roots)
