packages:
  - local: extras
