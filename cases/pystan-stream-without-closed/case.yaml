title: stan.build fails in a notebook whose streams have no closed attribute
source:
  site: Stack Overflow
  subject: pystan on Databricks raises an AttributeError about ConsoleBuffer
  date: 2021
cause: >-
  pystan 3 prints its progress through clikit, which reads closed on sys.stdout and sys.stderr.
  Databricks replaces both streams with objects that lack it.
emulates: Databricks. Both streams are replaced with objects that have only write and flush.
symptoms:
  - type: AttributeError
    message: "'ConsoleBuffer' object has no attribute 'closed'"
    distinctive: true
reported:
  python: 3.8
  # The line numbers in the report's traceback are those of this release.
  pins: {pystan: 3.0.2}
  as_of: 2021-05-01
varies: [pystan, python]
boundaries:
  pystan: [2.19.1.1, 3.0.0]
  python: [3.12, 3.13]
compiler: true
timeout: 900
fixes:
  add_closed: Set closed = False on both streams before building the model.
