instruction: Rewrite each line of Shakespeare's English in plain modern English.
labels: [Shakespeare's English, Modern English]
only_beside: original
reverses: original
