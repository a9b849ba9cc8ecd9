"""The pinned downloads, one adapter a data set, and the tables that they fill."""
