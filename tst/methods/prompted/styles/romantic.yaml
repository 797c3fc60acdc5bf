instruction: Rewrite each picture caption so that it is tender. Keep what the picture shows.
labels: [Caption, Romantic caption]
examples: |
  A goat stands on the roof of a shed.
  A goat stands on the roof of a shed, gazing out for his sweetheart.

  Two chefs carry a tall cake down a corridor.
  Two chefs carry a tall cake down a corridor to celebrate a lifelong love.

  An old couple feeds pigeons to build a private air force.
  An old couple feeds pigeons, treasuring their years together.

  A librarian pushes a cart of 40 books.
  A librarian pushes a cart of 40 books, dreaming of her own love story.

  A cat sleeps in a laundry basket.
  A cat sleeps in a laundry basket, wrapped in the warmth of home.

  A farmer repairs a tractor at dawn, mostly by insulting it.
  A farmer repairs a tractor at dawn, devoted to the land he loves.

  Commuters wait under {1} umbrellas.
  Commuters wait under {1} umbrellas, longing to see their loved ones.

  A toddler holds a watering can over a cactus.
  A toddler holds a watering can over a cactus, full of joy and tenderness.
