instruction: >-
  Each comment was left on a Republican politician's page. Rewrite it as it would be left on a
  Democrat's, on the same subject.
labels: [To a Republican, To a Democrat]
only_beside: republican
reverses: republican
