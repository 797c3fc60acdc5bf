instruction: Rewrite each picture caption so that it is funny. Keep what the picture shows.
labels: [Caption, Funny caption]
examples: |
  A goat stands on the roof of a shed.
  A goat stands on the roof of a shed, waiting for better phone reception.

  Two chefs carry a tall cake down a corridor.
  Two chefs carry a tall cake down a corridor like a bomb squad.

  An old couple feeds pigeons, treasuring their years together.
  An old couple feeds pigeons to build a private air force.

  A librarian pushes a cart of 40 books.
  A librarian pushes a cart of 40 books and calls it leg day.

  A cat sleeps in a laundry basket.
  A cat sleeps in a laundry basket to add fur to every sock.

  A farmer repairs a tractor at dawn, devoted to the land he loves.
  A farmer repairs a tractor at dawn, mostly by insulting it.

  Commuters wait under {1} umbrellas.
  Commuters wait under {1} umbrellas, pretending to be mushrooms.

  A toddler holds a watering can over a cactus.
  A toddler holds a watering can over a cactus, demanding that it talk.
