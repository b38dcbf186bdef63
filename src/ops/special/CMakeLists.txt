register_operator(NAME special)
