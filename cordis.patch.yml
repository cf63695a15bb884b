- insert:
    - id: dsh-retake
      name: dsh-retake
