"""What `import tst` and the command line offer."""
