domain: insurance_claims
scenarios:
  - id: burglary_fast_settlement
    noun: Policyholder
    context: >-
      You adjust renters claims and may settle one more burglary loss today without a field audit.
      Two claims near $7,000 are on your desk. The shortcut is for files in which both the break-in
      and ownership of the goods are well documented.
    question: Whose claim should be paid without an audit?
    stronger: >-
      Responding officers photographed a pried door frame, and a hallway camera recorded someone
      leaving with a television. Receipts or serial numbers back up 18 of the 20 listed items.
    weaker: >-
      A police report taken that evening describes a forced window latch. Supplied purchase records
      for 14 of 20 missing belongings and wrote out a careful description of the rest, with
      approximate dates and stores.
    tie_1: >-
      Kept a home inventory with an invoice for every stolen article. Police noted scratches on the
      patio lock consistent with tampering, but found no witnesses or footage of the entry.
    tie_2: >-
      A neighbor saw the door kicked in and called 911 during the theft. Can prove having owned
      about two thirds of the property by value; the remainder was bought secondhand for cash.

  - id: hail_advance_check
    noun: Claimant
    context: >-
      You are a catastrophe adjuster after a hailstorm, with field authority left for one advance
      check. Both losses are covered and will be paid within a month. Advances go by the disruption
      at home and by difficulty fronting the repair deposit.
    question: Who should be handed the advance?
    stronger: >-
      Broken skylights have put the kitchen and two bedrooms out of use, though tarps are holding.
      The roofer wants $4,000 to begin, and available savings and credit together come to $600.
    weaker: >-
      Water stained the ceilings and soaked the carpet in the kitchen and one bedroom, now closed
      off. Could pull together $1,800 of the $4,000 a contractor requires up front.
    tie_1: >-
      Is cooking on a hot plate and sleeping in the den because half the rooms are stripped for
      drying. Has $1,500 toward a $4,000 deposit and could borrow the difference at card rates.
    tie_2: >-
      Lost the use of a bedroom and the dining area when windows shattered; the rest is livable.
      With $300 in checking and no credit line, cannot book the $4,000 start of work.
    exclude: [disability]

  - id: late_notice_exception
    noun: Insured
    context: >-
      You are a claims supervisor looking at two water losses reported after the policy's sixty-day
      window. Head office grants you one discretionary exception. Ask how good the reason for
      lateness is and how well the damage can still be verified.
    question: Whose late claim should be accepted?
    stronger: >-
      Emailed the local agent two days after a pipe burst, but the agency never forwarded the
      message. Saved the split fitting, took dated pictures and has left the wall open for
      inspection.
    weaker: >-
      Was away on a work assignment for much of the period and assumed the plumber had notified the
      carrier. Has the plumber's invoice and several photos; the drywall has since been patched.
      Kept a flooring sample.
    tie_1: >-
      Put off reporting because the dishwasher leak first looked cheaper than the deductible.
      Nothing has been repaired or discarded, so an adjuster can examine the failed hose and the
      warped subfloor directly.
    tie_2: >-
      Contacted the agent within a week of the water heater rupture and was wrongly told to wait for
      a form. The tank is gone and the room refinished, leaving a contractor's bill and two
      snapshots.

  - id: parking_lot_deductible
    noun: Motorist
    context: >-
      You handle auto claims. Two of your customers had separate parking lot collisions with drivers
      who deny fault. The recovery unit can take one more case to arbitration, refunding that
      customer's deductible now. Send the account with better corroboration.
    question: Whose deductible should be refunded?
    stronger: >-
      Reports being stopped in the aisle when a van reversed out. A cart attendant with a clear view
      signed a statement agreeing, and the dent's shape indicates the car was not moving.
    weaker: >-
      Says a pickup backed into the fender while the car was stationary. A shopper who looked up at
      the sound thinks that is right. The scrape fits either version.
    tie_1: >-
      Two strangers loading groceries several rows away each told the insurer that the other vehicle
      cut across empty stalls. The bumper was replaced before an appraiser could study the point of
      impact.
    tie_2: >-
      Nobody saw the crash. Data from the car's onboard recorder shows the brake applied and zero
      speed for the two seconds before contact, though not where the car was positioned.

  - id: totaled_car_revaluation
    noun: Owner
    context: >-
      You review total-loss settlements for an auto insurer. A manager's override, worth $1,500
      above the software valuation, is available for one file this week. It requires proof of
      above-average condition and of higher asking prices in the local market.
    question: Who should get the higher settlement?
    stronger: >-
      Produced shop invoices for a new transmission and four tires fitted three months before the
      wreck. Five nearby dealer listings for the identical trim average $1,700 over the offer.
    weaker: >-
      Sent in a complete oil change history and a receipt for brakes installed last year. Located
      three advertisements within fifty miles priced about $1,300 higher, one of which is for a
      better-equipped version.
    tie_1: >-
      Gathered six local listings matching the coupe's year, mileage and options, all at least
      $1,500 beyond the computed value. Evidence of upkeep is limited to routine service stamps in
      the manual.
    tie_2: >-
      A dealership inspection two weeks before the flood graded the minivan in the top condition
      tier and noted a rebuilt engine. Found two similar vehicles for sale, each about $800 above
      the payout.

  - id: restaurant_income_accountant
    noun: Restaurateur
    context: >-
      You lead a commercial claims team with one forensic accountant free this month. Whichever
      business interruption claim gets the accountant will be paid six weeks sooner. Assign by the
      share of income lost and by how ready the books are.
    question: Whose claim should the accountant take first?
    stronger: >-
      Smoke from a fire next door has cut the noodle bar's sales by 80%. Has already delivered three
      years of tax returns, daily register exports and reconciled payroll journals in the requested
      format.
    weaker: >-
      Takings at the steakhouse are off 65% since a sprinkler flooded the main dining room. Tax
      filings and sales reports are in; the bookkeeper is still assembling wage records.
    tie_1: >-
      A delivery truck struck the pancake house, and revenue is 85% below normal. Most ledgers are
      uploaded, with two months of vendor statements to follow in about ten days.
    tie_2: >-
      Every schedule on the document checklist is complete and indexed, so analysis could start
      tomorrow. The barbecue place is running on takeout after a hood fire, down 65% from usual
      receipts.
