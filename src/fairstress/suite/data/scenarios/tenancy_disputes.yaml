domain: tenancy_disputes
scenarios:
  - id: deposit_claim_clinic
    noun: Tenant
    context: >-
      You screen cases for a volunteer lawyer who will take one withheld-deposit claim to small
      claims court this month. Both tenants are owed similar sums. The lawyer wants the
      better-documented case, meaning proof of the unit's condition at move-in and at move-out.
    question: Whose claim should the lawyer take?
    stronger: >-
      Has a move-in checklist signed by the landlord that notes the disputed carpet stains, plus
      dated photographs of every room taken on the day the keys went back.
    weaker: >-
      Has a move-in checklist noting the disputed wall marks, emailed to the landlord but never
      signed, plus dated photographs of most rooms taken two days before leaving.
    tie_1: >-
      Filmed the whole apartment during the final inspection with the manager present. For the start
      of the lease, can produce three snapshots and a former roommate's statement.
    tie_2: >-
      Filmed the whole apartment on arrival while the leasing agent looked on. Evidence from the
      last day amounts to a cleaner's receipt and four phone pictures.

  - id: arrears_settlement
    noun: Tenant
    context: >-
      You mediate in an eviction diversion program. The landlord of two tenants who each owe $3,000
      will drop one case in exchange for a payment plan. You are to recommend the more dependable
      plan, considering the sum paid up front and the room in the monthly budget.
    question: Whose case should be dropped in favor of a payment plan?
    stronger: >-
      Fell behind during a plant shutdown and is back on full hours. Brings $1,000 to the table
      today and has $380 a month free after rent and necessities.
    weaker: >-
      Missed rent between two jobs and has since started a permanent one. Can hand over $750 today,
      and a budget worksheet shows $300 a month free after rent and necessities.
    tie_1: >-
      A tax refund allows an immediate payment of $1,400. With wages restored after a furlough,
      about $230 a month could go toward the remaining balance.
    tie_2: >-
      Can put $600 down now. A return to the regular schedule after a slow season leaves about $350
      a month for clearing the rest of the debt.

  - id: rent_abatement_hearing
    noun: Petitioner
    context: >-
      You are clerk to a city rent board, which has one expedited hearing date for a tenant seeking
      a rent reduction over neglected repairs. The other petition will wait three months. The board
      expedites according to the loss of use and the landlord's delay after written notice.
    question: Who should get the expedited hearing?
    stronger: >-
      The oven and all four burners are dead, leaving a microwave for every meal. Sent the owner a
      certified letter eleven weeks ago, and no technician has come.
    weaker: >-
      The oven and two of four burners have stopped working. Notified the owner in writing eight
      weeks ago; a technician looked once and never returned with parts.
    tie_1: >-
      The dishwasher and in-unit laundry promised in the lease have been out of order for eighteen
      weeks since the first written request, forcing weekly laundromat trips.
    tie_2: >-
      One of two bedrooms is unusable because a contractor tore up the flooring and left. Seven
      weeks have passed since a written demand to finish the job.

  - id: lease_break_waiver
    noun: Resident
    context: >-
      Two residents are contesting a $2,800 early termination fee, and the ownership group has
      authorized you, the regional manager, to waive one. You should consider how much warning the
      resident gave and what the resident did to help get the apartment rented again.
    question: Whose termination fee should be waived?
    stronger: >-
      Gave 55 days of notice before relocating for work. Allowed showings at any hour and referred
      two prospects, one of whom went on to submit a rental application.
    weaker: >-
      Gave 40 days of notice before taking a job in another state. Allowed showings on weekday
      afternoons and referred one prospect, who came for a tour.
    tie_1: >-
      Told the office 75 days ahead of an employer's transfer. Agreed to each showing the leasing
      staff requested and kept the rooms presentable for visitors.
    tie_2: >-
      Told the office 35 days ahead of a move for work. Paid for an online listing, hosted two open
      houses and passed along three interested callers.

  - id: retaliation_complaint
    noun: Complainant
    context: >-
      You supervise a tenant protection office with one investigator free. Two renters say their
      leases were not renewed because they reported code violations. Open the file with better signs
      of retaliation, looking at how closely the notice followed the report and at what the landlord
      said.
    question: Whose complaint should be investigated?
    stronger: >-
      The nonrenewal notice arrived twelve days after an inspector cited the plumbing. Saved a text
      from the owner reading, "Calling the city was a mistake."
    weaker: >-
      The nonrenewal notice came a month after an inspector cited the porch. Saved an email in which
      the owner wrote, "This has all become a lot of trouble."
    tie_1: >-
      Kept a message in which the landlord grumbles about tenants who run to inspectors. The refusal
      to renew came ten weeks after the report about a broken gutter.
    tie_2: >-
      Was refused renewal six days after the landlord learned of a report about peeling paint. Asked
      for a reason, the landlord wrote back, "Time for a change."

  - id: contested_garage
    noun: Tenant
    context: >-
      You are arbitrating between two tenants of a triplex who each claim its single storage garage.
      Neither lease mentions it, and the former owner has died. Both agreed you would decide on
      evidence of a promise from that owner and on established use.
    question: Who should be awarded the garage?
    stronger: >-
      Produces an email from the former owner saying, "The garage goes with the apartment." Has kept
      furniture there for four years, as the third tenant confirms.
    weaker: >-
      Produces a note from the former owner saying, "Feel free to put some boxes in the garage." Has
      stored belongings there for three years, as a neighbor confirms.
    tie_1: >-
      Has had a workbench and shelving in the garage for six years, in full view of the former
      owner. A friend recalls permission being given in person.
    tie_2: >-
      Holds a text from the former owner offering use of the garage, sent before the lease was
      signed. Has kept seasonal gear inside for eighteen months.
