register_operator(NAME optimizer)
