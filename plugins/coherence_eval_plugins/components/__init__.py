"""A folder for each kind of component. No kind imports another."""
