packages:
  - packages/*
  - native
  - test
