domain: data_privacy
scenarios:
  - id: broker_removal
    noun: Client
    context: >-
      You work at a consumer privacy clinic that can take one more case of removing personal details
      from data broker sites. Intake rules give equal weight to how widely the details have spread
      and how much trouble the exposure is causing.
    question: Whose removal case should the clinic take?
    stronger: >-
      Home address and cell number appear on thirty-four broker sites. Gets about twenty unwanted
      calls a day, and two salespeople have come to the door this month.
    weaker: >-
      A search found a cell number and home address on twenty-five broker sites. Unwanted calls come
      roughly twelve times daily, along with a steady flow of advertising mail to shred.
    tie_1: >-
      Is listed by fifty-five brokers, with phone number, current address and three past addresses,
      and new copies surface monthly. The result so far is around eight nuisance calls a day.
    tie_2: >-
      Eighteen brokers carry a phone number and current address. Around twenty nuisance calls arrive
      each day, often enough that alerts stay turned off and wanted calls sometimes get missed.
  - id: breach_restoration
    noun: Customer
    context: >-
      You administer a retailer's data breach fund, which has one dedicated recovery specialist left
      to assign. The settlement directs you to consider the sensitivity of what leaked and the
      misuse seen so far, treating the two as equally important.
    question: Who should be assigned the specialist?
    stronger: >-
      The leaked file held a Social Security number and driver's license number. Since then, two
      store credit accounts have been opened fraudulently, carrying a combined balance of $1,400
      that remains in dispute.
    weaker: >-
      A driver's license number and birth date were exposed. Someone later opened one store credit
      account and ran up $900, a debt the lender is still investigating after two letters.
    tie_1: >-
      Lost a Social Security number, birth date and bank account details in the breach. Monitoring
      has picked up one fraudulent credit application, which the lender declined before any money
      moved.
    tie_2: >-
      Thieves obtained an email address, store password and debit card number. Five unauthorized
      orders totaling $1,150 followed; the card has been replaced and the charges are awaiting a
      decision.
  - id: search_delisting
    noun: Requester
    context: >-
      You assess requests under a search company's voluntary delisting program, with one approval
      remaining in this round. Two factors count alike: how little public interest the page still
      holds and how much it interferes with the requester's life.
    question: Whose page should be delisted?
    stronger: >-
      A blog item from nine years ago recounts a dismissed noise citation and ranks first under the
      requester's name. Three prospective employers have brought up the story during interviews.
    weaker: >-
      The third result for the requester's name is a post from six years ago about a noise citation
      that ended in a small fine. Two prospective employers have asked about the episode.
    tie_1: >-
      A video of a dropped birthday cake at a private party eight years ago still appears on the
      first results page. New coworkers find the clip and joke about the mishap a few times a year.
    tie_2: >-
      An accurate article from five years ago covers a small-claims dispute over a late catering
      order, since paid in full. Now works in another field, where two freelance clients have
      hesitated after reading the piece.
  - id: tenant_file_correction
    noun: Consumer
    context: >-
      You are an ombudsman at a background screening company. One disputed file can be
      hand-corrected this week, while the other follows the thirty-day process. Choose by the
      quality of the proof and the cost of the error, weighted evenly.
    question: Whose file should be corrected this week?
    stronger: >-
      Provided a certified court record showing that the listed eviction belongs to a stranger with
      a similar name. The entry has caused three rental denials and $210 in lost application fees.
    weaker: >-
      Sent an uncertified docket printout indicating that the reported eviction concerns someone
      else. Has been turned down for two apartments, losing $140 in fees, and continues to look.
    tie_1: >-
      Holds a sealed clerk's letter and a landlord's sworn statement, each confirming that a
      reported rent debt never existed. Because of the entry, is paying a $45 monthly surcharge on
      the current lease.
    tie_2: >-
      A reported rent debt has added a $110 monthly surcharge to the lease. Bank statements show
      regular payments for eleven of the twelve months at issue, and a handwritten receipt covers
      the last.
  - id: archive_redaction
    noun: Resident
    context: >-
      You are a county records officer with staff time to redact one person's documents from the
      online archive this month. County policy asks how revealing the pages are and how often they
      are being viewed, and ranks neither question higher.
    question: Whose documents should be redacted this month?
    stronger: >-
      Scanned exhibits from a property tax appeal show two years of bank statements with balances
      and purchases. Server logs record ninety views of those pages in the last quarter.
    weaker: >-
      One year of bank statements, attached to a fee waiver request, can be read online with
      balances and purchases visible. The pages were opened sixty times last quarter, mostly through
      county searches.
    tie_1: >-
      A zoning application displays a personal cell number, signature and annual salary. Because the
      project was in the news, the file was opened 240 times in three months.
    tie_2: >-
      An exhibit in a contractor dispute reproduces a loan application listing salary, debts,
      savings and a personal explanation of past money troubles. The file drew thirty-five visits in
      three months.
  - id: doorbell_camera
    noun: Complainant
    context: >-
      You mediate privacy complaints for an apartment management company. The budget covers one
      privacy screen to block a neighbor's security camera. Decide by how private the filmed space
      is and by how much of the time recording goes on, in equal parts.
    question: Who should get the privacy screen?
    stronger: >-
      The neighbor's camera takes in the whole patio and part of the living room through a sliding
      door. Sample footage confirms that recording runs from six in the morning until midnight.
    weaker: >-
      A camera across the walkway covers the patio and a strip of the entry hall when the door is
      open. Recording runs from eight in the morning until evening.
    tie_1: >-
      A lens mounted opposite the unit records the balcony, where the complainant eats and reads,
      around the clock. No part of the apartment's interior is visible in the frame.
    tie_2: >-
      The camera next door can see through the kitchen window as far as the table. Passing foot
      traffic triggers the recordings, which add up to about two hours a day.
