# The selection is taken over at run time: pinning it here would break the profile once this row is disabled.
- insert:
    - id: reliable-web
      name: ./index.js
