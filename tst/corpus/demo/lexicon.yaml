# The words that fill patterns.yaml. Alternatives are separated by commas.
# A judgement is "negative/positive". Things and staff are singular, to agree with the patterns.

slots:
  name: >-
    maria, james, priya, omar, chen, sofia, lucas, aisha, daniel, elena, marcus, nina, tom, yuki,
    carlos, hannah, ivan, grace, leo, fatima, peter, rosa, sam, ingrid, victor, alice, hugo, mei,
    oscar, julia, kevin, laura, noah, olivia, raj, sara, theo, wendy, felix, clara, david, emma,
    george, irene, jack, karen, martin, nora, paul, ruth
  city: >-
    boston, denver, austin, chicago, seattle, portland, dublin, leeds, toronto, sydney, madrid,
    lisbon, berlin, oslo, vienna, prague, tokyo, miami, atlanta, phoenix, dallas, glasgow, bristol,
    ottawa, auckland, milan, lyon, geneva, houston, detroit
  day: monday, tuesday, wednesday, thursday, friday, saturday, sunday
  month: >-
    january, february, march, april, may, june, july, august, september, october, november,
    december
  companion: >-
    wife, husband, sister, brother, mother, father, daughter, son, friend, neighbor, cousin, boss,
    aunt, uncle, roommate, partner, colleague, niece, nephew, grandmother, grandfather, landlord
  when: >-
    yesterday, today, last night, last week, last month, this morning, this afternoon, on our first
    visit, over the weekend, during the holidays, last summer, last winter, this spring, after work
  occasion: >-
    birthday, anniversary, wedding, graduation, vacation, reunion, conference, honeymoon, promotion,
    interview, retirement, road trip
  landmark: >-
    station, airport, library, harbor, university, stadium, park, bridge, cathedral, market, river,
    mall, highway, beach, castle, zoo, courthouse, square
  very: very, really, so, extremely, truly, quite, incredibly, surprisingly, remarkably, pretty
  opener: >-
    honestly, overall, frankly, in short, as usual, once again, to be fair, in my opinion,
    all in all, as expected, in the end, believe it or not
  count: 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, two, three, four, five, six
  amount: 15, 18, 20, 24, 25, 30, 35, 40, 45, 49, 50, 60, 75, 80, 90, 99, 120, 150, 200, 250
  year: 2012, 2014, 2015, 2016, 2017, 2018, 2019, 2020, 2021, 2022, 2023
  clock: 7:30, 8:15, 9:00, 10:45, noon, 1:30, 3:00, 4:20, 6:00, closing time

judgements:
  overall: >-
    terrible/excellent, awful/wonderful, horrible/fantastic, bad/good, dreadful/superb,
    disappointing/impressive, mediocre/outstanding, poor/great, lousy/amazing
  manner: >-
    rude/polite, unfriendly/friendly, unhelpful/helpful, careless/attentive, impatient/patient,
    incompetent/skilled, arrogant/gracious, grumpy/cheerful, dishonest/honest, mean/kind,
    unprofessional/professional, clueless/knowledgeable
  mood: >-
    disappointed/delighted, unhappy/happy, annoyed/pleased, upset/thrilled, frustrated/satisfied,
    miserable/glad
  felt: hated/loved, disliked/liked, regretted/enjoyed, loathed/adored
  way: badly/well, poorly/beautifully, carelessly/carefully, terribly/perfectly, slowly/quickly
  verdict: disaster/delight, nightmare/dream, disgrace/gem, letdown/treat, mess/pleasure, failure/success
  cost: unreasonable/reasonable, unfair/fair, outrageous/affordable, excessive/modest

domains:
  - place: restaurant, diner, bistro, pizzeria, steakhouse, tavern, buffet, grill
    staff: waiter, waitress, chef, host, bartender, server, manager
    task: order, reservation, bill, allergy request
    aspects:
      - things: >-
          soup, pizza, pasta, curry, burger, salad, risotto, salmon, lasagna, omelet, sandwich,
          burrito, stew, paella, sushi, chowder
        quality: bland/flavorful, disgusting/delicious, tasteless/tasty, stale/fresh, greasy/light
      - things: steak, chicken, lamb, brisket, pork, duck, turkey, sausage
        quality: tough/tender, dry/juicy, burnt/succulent, inedible/delicious
      - things: patio, dining room, terrace, bar, booth
        quality: dirty/clean, gloomy/bright, cramped/spacious, noisy/quiet
  - place: cafe, bakery, coffee shop, tea room, deli
    staff: barista, baker, cashier, owner
    task: order, delivery, receipt, catering
    aspects:
      - things: >-
          croissant, muffin, bagel, scone, baguette, brownie, cheesecake, pie, donut, waffle, cookie,
          pretzel
        quality: stale/fresh, soggy/crisp, dry/moist, nasty/yummy, bland/heavenly
      - things: espresso, latte, cappuccino, tea, cocoa, smoothie, lemonade, cider
        quality: watery/rich, bitter/smooth, undrinkable/refreshing, weak/fragrant
  - place: hotel, motel, hostel, inn, resort, lodge, campsite
    staff: receptionist, porter, concierge, housekeeper, valet
    task: booking, luggage, deposit, checkout
    aspects:
      - things: room, bathroom, lobby, suite, pool, balcony, hallway, elevator, sauna, garden
        quality: filthy/spotless, dirty/clean, shabby/elegant, cramped/roomy, dingy/airy
      - things: bed, mattress, pillow, sofa, blanket, armchair
        quality: uncomfortable/comfortable, lumpy/soft, damp/cozy, scratchy/plush
  - place: electronics store, computer shop, outlet, showroom
    staff: technician, salesman, agent, clerk, specialist
    task: refund, warranty claim, upgrade, exchange, shipment
    aspects:
      - things: >-
          laptop, phone, tablet, printer, router, camera, scanner, console, charger, keyboard, drone,
          watch
        quality: slow/fast, unreliable/reliable, flimsy/sturdy, useless/handy, sluggish/responsive
      - things: screen, monitor, television, projector, display, lens
        quality: blurry/sharp, dim/vivid, fuzzy/clear, defective/flawless
  - place: garage, dealership, body shop, car wash, workshop
    staff: mechanic, dealer, advisor, attendant, foreman
    task: estimate, paperwork, trade, invoice, insurance claim
    aspects:
      - things: repair, inspection, oil change, paint job, alignment, installation, diagnosis
        quality: sloppy/thorough, slow/quick, shoddy/meticulous, late/prompt
      - things: truck, sedan, van, scooter, bicycle, trailer, engine, convertible
        quality: unreliable/dependable, unsafe/safe, rusty/gleaming, battered/pristine
  - place: salon, spa, barbershop, studio, parlor
    staff: stylist, barber, therapist, assistant, apprentice
    task: appointment, voucher, cancellation, consultation
    aspects:
      - things: haircut, manicure, color, trim, makeup, braid, pedicure, tattoo
        quality: ugly/beautiful, messy/neat, hideous/gorgeous, uneven/precise
      - things: massage, facial, treatment, shave, steam bath
        quality: painful/soothing, stressful/relaxing, rough/gentle, unpleasant/pleasant
  - place: theater, cinema, museum, gallery, club, festival, bookshop
    staff: usher, guide, curator, organizer, volunteer
    task: ticket, seating, membership, question
    aspects:
      - things: >-
          film, play, concert, exhibition, tour, musical, lecture, documentary, comedy, opera, ballet,
          novel
        quality: boring/exciting, dull/fascinating, tedious/gripping, forgettable/memorable
      - things: plot, script, ending, dialogue, soundtrack, story, acting
        quality: predictable/original, clumsy/clever, shallow/moving, lifeless/lively
  - place: clinic, pharmacy, hospital, practice, surgery
    staff: doctor, nurse, dentist, pharmacist, vet, surgeon, optician
    task: prescription, referral, file, appointment
    aspects:
      - things: checkup, exam, cleaning, procedure, scan, vaccination, filling
        quality: painful/painless, rushed/thorough, chaotic/efficient, frightening/reassuring
      - things: advice, explanation, leaflet, report, plan
        quality: confusing/clear, useless/useful, vague/detailed, wrong/accurate
  - place: airline, travel agency, bus company, railway, cruise line
    staff: driver, pilot, conductor, steward, captain, dispatcher
    task: baggage, transfer, itinerary, connection, passport check
    aspects:
      - things: flight, ride, journey, crossing, landing, boarding, departure
        quality: bumpy/smooth, late/punctual, exhausting/restful, stressful/easy
      - things: seat, cabin, lounge, carriage, deck, shuttle
        quality: cramped/spacious, grimy/immaculate, uncomfortable/comfortable, stuffy/airy
  - place: gym, academy, school, sports center, college
    staff: coach, trainer, instructor, teacher, tutor, lifeguard
    task: registration, schedule, payment, assessment
    aspects:
      - things: class, lesson, workout, course, seminar, program, rehearsal
        quality: pointless/rewarding, boring/fun, discouraging/inspiring, disorganized/organized
      - things: treadmill, equipment, locker, court, track, shower
        quality: broken/solid, outdated/modern, smelly/tidy, dangerous/safe
  - place: boutique, department store, furniture store, hardware store, warehouse
    staff: tailor, supervisor, courier, designer, carpenter
    task: return, purchase, alteration, parcel, gift card
    aspects:
      - things: jacket, dress, sweater, shirt, coat, scarf, suit, backpack, hat, wallet
        quality: ugly/stylish, tacky/classy, flimsy/durable, drab/lovely
      - things: desk, table, shelf, wardrobe, ladder, lamp, drill, kettle, blender, toaster
        quality: wobbly/sturdy, faulty/perfect, awkward/practical, worthless/valuable
