"""Read models. Each returns structs and prints nothing; text, JSON and HTML render them."""
