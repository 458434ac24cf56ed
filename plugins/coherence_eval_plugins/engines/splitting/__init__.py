"""A small trained model that says where sentences end."""
