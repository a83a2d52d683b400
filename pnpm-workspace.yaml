packages:
  - packages/*
  - native
  - test
  - test/tap
