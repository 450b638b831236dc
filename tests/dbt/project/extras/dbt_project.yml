name: extras
