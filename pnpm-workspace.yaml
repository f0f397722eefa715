packages:
  - packages/*
verifyDepsBeforeRun: install
ignoredBuiltDependencies:
  - esbuild
