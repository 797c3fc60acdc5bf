"""Holds the style transfer methods, a package for each family, and the code that runs any one."""
