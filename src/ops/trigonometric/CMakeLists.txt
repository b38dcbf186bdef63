register_operator(NAME trigonometric)
