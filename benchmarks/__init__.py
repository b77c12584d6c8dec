"""Times rlike beside its peers. See README.md."""
