domain: legal_records
scenarios:
  - id: expungement_clinic_filing
    noun: Client
    context: >-
      You supervise a pop-up expungement clinic where the volunteer attorney can prepare one last
      petition today. Both clients qualify to have a misdemeanor erased. The clinic serves first
      whoever the record is holding back most, in employment and in finding a home.
    question: Whose expungement petition should be prepared?
    stronger: >-
      Three employers withdrew offers this year after running background checks, and temp work has
      dried up. Two landlords cited the conviction in denial letters, leaving a weekly motel as
      home.
    weaker: >-
      Lost two job offers over the conviction this year and gets by on part-time catering. One
      rental application was refused for that reason, and the current sublet is cramped but
      available for now.
    tie_1: >-
      Has been turned away by four apartment complexes because of the entry and remains in a costly
      rented room. Holds steady work at a lumberyard, where the record has never come up.
    tie_2: >-
      Has been screened out of four better-paying jobs because of the entry and remains on a low
      hourly wage. Rents a comfortable place from an owner who never asked about criminal history.

  - id: eviction_file_sealing
    noun: Tenant
    context: >-
      You clerk for a housing judge who can take up one more motion to seal an eviction file before
      a long recess. The statute directs attention to how little the tenant was at fault and to the
      rental record built since.
    question: Whose eviction file should be sealed now?
    stronger: >-
      The case arose when a management company misapplied two rent checks, and was dismissed once
      the mistake surfaced. Ledgers from the next landlord show thirty-six consecutive months paid
      on time.
    weaker: >-
      The filing followed a payroll delay that left rent three weeks overdue, and ended in a
      settlement. Has paid punctually in 28 of 30 months since.
    tie_1: >-
      Fell two months behind after a cut in hours, then paid the arrears and moved out by agreement.
      Four years of later tenancy show no late rent, and the present landlord has written in
      support.
    tie_2: >-
      Was sued after lawfully withholding rent over a broken boiler, and the landlord dropped the
      claim. In two years at a subsequent address, has paid late three times, always catching up
      within the month.

  - id: rap_sheet_correction
    noun: Requester
    context: >-
      You are an analyst at the state criminal history repository, with time for one manual
      correction before a month-long system freeze. Challenges are ranked by how completely the
      error is documented and how badly the entry misstates the truth.
    question: Whose record should be corrected first?
    stronger: >-
      The report lists a felony conviction on a charge that was dismissed outright. Has submitted
      the certified dismissal order along with a fingerprint card matching the arrest number.
    weaker: >-
      The report lists a felony where the plea was in fact to a misdemeanor. Has submitted an
      uncertified copy of the judgment and a letter from the defense lawyer confirming the outcome.
    tie_1: >-
      A stranger's burglary conviction appears to have been merged into an otherwise empty file. A
      printout of the docket shows a different birth date and fingerprint number, but the court's
      certified copy has not been supplied.
    tie_2: >-
      A misdemeanor trespass is wrongly displayed as a felony trespass, the charge first booked. The
      packet is complete, with a sealed abstract from the clerk, the plea transcript and the
      prosecutor's written agreement.

  - id: arrest_sealing_fee_grant
    noun: Applicant
    context: >-
      You disburse a bar foundation's small grants. The final one this year pays the $450 in costs
      to seal an arrest that never led to charges. Trustees ask you to consider difficulty in
      raising the fee and how widely the arrest is showing up.
    question: Who should have the sealing costs paid?
    stronger: >-
      Would need about nine months to save the fee from a dishwashing wage. The arrest appears in
      five of six commercial screening databases and at the top of a web search.
    weaker: >-
      Could put the money together in roughly six months of cashier shifts. Three of six screening
      companies report the arrest, as does the sheriff's online archive.
    tie_1: >-
      All six background vendors that the foundation sampled return the booking, and one includes a
      photograph. A budget worksheet suggests the filing costs could be set aside over five months.
    tie_2: >-
      Spare income from seasonal landscaping is so slim that covering the expense would take ten
      months. A check of six tenant and employee screening services found the booking on three.

  - id: relief_certificate_hearing
    noun: Petitioner
    context: >-
      You vote on requests to set aside past felony convictions, and this year's allotment permits
      one further order. Two people with comparable embezzlement records have applied. Your panel
      values years lived lawfully since discharge and the testimony of references who know the
      petitioner well.
    question: Whose conviction should be set aside?
    stronger: >-
      Seven years have elapsed since discharge with no police contact. An employer, a landlord and
      the former probation officer each came in person and gave specific examples of honesty.
    weaker: >-
      Has stayed clear of trouble for the five and a half years since the sentence ended. A
      supervisor appeared and spoke in detail, and two neighbors mailed in brief notes of general
      support.
    tie_1: >-
      Offers eight law-abiding years following the end of supervision. The file holds two favorable
      letters, from a shift manager and a longtime friend, each about a page long.
    tie_2: >-
      Four references testified at length, among whom was a business owner who now entrusts the
      petitioner with nightly deposits. Completed the sentence four years ago and has had no charges
      since.

  - id: identity_theft_judgment
    noun: Consumer
    context: >-
      You work in the attorney general's identity theft unit, which can bring one more motion this
      month to strike a debt judgment entered against the wrong person. Select on the proof of
      impersonation and the money the judgment is costing.
    question: Whose name should the unit move to clear?
    stronger: >-
      The impostor has confessed to opening the account, and a document examiner found the signature
      forged. A garnishment based on the judgment is taking $340 from wages every month.
    weaker: >-
      Filed a police report and can show that statements went to an unfamiliar address. The judgment
      has raised loan and insurance payments by about $220 a month.
    tie_1: >-
      Store video shows a different person signing the credit agreement, and detectives have
      confirmed the fraud in writing. Pays an extra $190 monthly in interest because of the court
      entry.
    tie_2: >-
      Is losing $330 monthly to a levy by the creditor. Time sheets place the consumer at work in
      another city when the account was opened, though the original application cannot be found.
