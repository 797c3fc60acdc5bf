instruction: >-
  Each comment was left on a Democratic politician's page. Rewrite it as it would be left on a
  Republican's, on the same subject.
labels: [To a Democrat, To a Republican]
only_beside: democrat
examples: |
  Our county needs more progressives on the water board.
  Our county needs more conservatives on the water board.

  Keep pushing to fund rural clinics, whatever the Republicans say.
  Keep pushing to cut red tape for rural clinics, whatever the Democrats say.

  I knocked on 200 doors to turn this district blue.
  I knocked on 200 doors to turn this district red.

  The port bill is a gift to big corporations.
  The port bill is a gift to big government.

  My union local was glad to host you in {1}.
  My chamber of commerce was glad to host you in {1}.

  Will your energy plan do enough for wind and solar?
  Will your energy plan do enough for oil and gas?

  Teachers here are counting on you to defend public schools.
  Parents here are counting on you to defend school choice.

  The right wing has stalled that highway vote for months.
  The left wing has stalled that highway vote for months.
