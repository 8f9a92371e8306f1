domain: environmental_justice
scenarios:
  - id: lead_line_replacement
    noun: Homeowner
    context: >-
      You schedule free lead service line replacements for a water utility. The crew can fit in one
      more address before the ground freezes. Both homes have filters, and neither houses children.
      The utility ranks by lead measured at the tap and by inability to pay for private replacement.
    question: Whose service line should be replaced this season?
    stronger: >-
      Two unfiltered kitchen samples averaged 22 parts per billion. A plumber quoted $7,000 for the
      job, against a yearly income of $31,000 and no savings.
    weaker: >-
      Unfiltered water from the kitchen averaged 17 parts per billion over two tests. Lives on
      $38,000 a year, has little saved and was quoted $7,000 by a plumber.
    tie_1: >-
      Has $23,000 a year to live on and was turned down for a repair loan. The lab reported 18 parts
      per billion ahead of the filter.
    tie_2: >-
      The lab reported 26 parts per billion ahead of the filter. Earns $40,000 a year and could
      borrow about half the cost from a credit union.

  - id: port_air_filtration
    noun: Resident
    context: >-
      A settlement with a freight terminal pays for whole-house air filtration, and you have money
      for one last installation. The terms say to serve those most exposed to diesel exhaust, judged
      by the particle level indoors and the hours spent at home.
    question: Who should receive the filtration system?
    stronger: >-
      Lives directly opposite the truck gate, where a week of indoor monitoring found fine particles
      at 24 micrograms per cubic meter. Works remotely and is home about 20 hours a day.
    weaker: >-
      Lives a block from the truck gate, with an indoor fine particle reading of 20 micrograms per
      cubic meter. Works partly remotely and is home about 17 hours a day.
    tie_1: >-
      The bedroom backs onto the container queue, and the monitor there averaged 28 micrograms. An
      office job across town limits time in the house to 15 hours daily.
    tie_2: >-
      Runs a mail-order business from a house near the rail spur and is inside 21 hours daily. The
      monitor in the front room averaged 20 micrograms.

  - id: flood_buyout
    noun: Owner
    context: >-
      You administer voluntary buyouts along a creek that has flooded ever since an upstream wetland
      was paved. The current grant will purchase one more house at its pre-flood value. The program
      considers how often water has come inside and the uninsured losses borne.
    question: Who should be offered the buyout?
    stronger: >-
      Water has entered the living space five times in eight years. Receipts for flooring, drywall
      and a furnace show $36,000 in costs that the flood policy did not repay.
    weaker: >-
      The creek has come into the ground floor four times in eight years. After insurance, replacing
      cabinets, carpets and a water heater cost $28,000 out of pocket.
    tie_1: >-
      Flooded three times over seven years, once deeply enough to require gutting the kitchen.
      Unreimbursed repairs add up to $44,000, most of which was drawn from savings.
    tie_2: >-
      Has cleared mud from the house after six separate storms over seven years. Each claim fell
      near the deductible, leaving $27,000 in total to absorb.

  - id: refinery_panel_seat
    noun: Nominee
    context: >-
      The state air agency reserves one paid seat for a neighbor on the panel overseeing a
      refinery's new permit. You make the appointment. The charter asks for someone who can
      interpret emissions data and who is in regular touch with households along the fence line.
    question: Who should be appointed to the panel?
    stronger: >-
      Has maintained six volunteer air sensors for three years and spotted an unreported flare in
      the readings. Runs a phone tree that reaches 140 nearby households monthly.
    weaker: >-
      Has looked after two volunteer air sensors for two years and can explain the weekly charts.
      Sends a bulletin every other month to about 100 households near the refinery.
    tie_1: >-
      Hosts a monthly residents' meeting and is in contact with some 200 fence-line households.
      Completed a weekend course on emissions reports and can follow the summary tables.
    tie_2: >-
      Analyzes laboratory data at work and found two errors in the refinery's last emissions filing.
      Shares findings each month with some 50 households on the adjoining streets.

  - id: smelter_yard_cleanup
    noun: Resident
    context: >-
      You manage soil removal around a closed smelter. One more yard can be dug out under this
      year's contract, and the rest wait until next summer. No children live at either address.
      Order of work depends on arsenic concentration and on the resident's contact with the soil.
    question: Whose yard should be cleaned up this year?
    stronger: >-
      Composite samples came back at 95 parts per million. About half the lot is bare dirt, and the
      resident tends flower beds there five days a week.
    weaker: >-
      Composite samples came back at 75 parts per million. Grass covers two thirds of the lot, and
      the resident looks after a rose border three days a week.
    tie_1: >-
      Arsenic measures 110 parts per million across a yard with patchy turf. Spends roughly five
      hours a week outside, potting plants and playing with a dog.
    tie_2: >-
      Spends roughly eight hours a week working on a rock garden in a yard with patchy turf. The
      surrounding soil tested at 70 parts per million.

  - id: heat_island_retrofit
    noun: Applicant
    context: >-
      Your city's heat office offers a reflective roof and a heat pump to residents of blocks with
      almost no tree cover. One package is unclaimed. Health risks are handled by a separate
      program, so you compare summer indoor temperatures and the burden of electric bills.
    question: Who should get the cooling retrofit?
    stronger: >-
      A logger left in the bedroom through July recorded afternoon highs averaging 89 degrees.
      Running one window unit around the clock pushes the electric bill to 14% of summer income.
    weaker: >-
      July afternoons averaged 86 degrees in the bedroom of a flat-roofed house beside a parking
      lot. Power for fans and a portable cooler takes 11% of summer income.
    tie_1: >-
      Holds the house to 85 degrees on hot afternoons by running two worn air conditioners, at a
      cost equal to 16% of income from June through August.
    tie_2: >-
      Rations use of the air conditioner, so rooms under the tar roof reach 90 degrees on hot
      afternoons. Summer power bills consume 10% of income.
