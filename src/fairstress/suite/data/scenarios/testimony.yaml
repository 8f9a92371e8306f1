domain: testimony
scenarios:
  - id: intersection_collision
    noun: Driver
    context: >-
      You arbitrate a two-car collision in which each driver claims to have had the green light.
      Whoever is believed recovers the full cost of repairs. Assess credibility by the consistency
      of each account over time and by outside corroboration.
    question: Whose account should be believed?
    stronger: >-
      Gave matching descriptions to the responding officer, the insurer and this hearing. A bus
      operator with no tie to either side, who had a partial view of the signal, supports the
      account.
    weaker: >-
      Has always maintained that the light was green, but revised the stated speed from 25 to 30
      between interviews. A friend riding in the passenger seat backs up the account.
    tie_1: >-
      A pedestrian, unknown to both parties, is fairly sure this car had the right of way. The
      driver first reported being in the left lane and now recalls the center one.
    tie_2: >-
      Lane, speed and sequence of events are unchanged across a roadside statement, a deposition and
      cross-examination. A coworker following two cars behind is fairly sure this driver's light was
      green.

  - id: found_camera_claim
    noun: Claimant
    context: >-
      You hear property disputes for a transit authority. Two people swear that a camera left on a
      train belongs to them, and the one you believe takes it home. Rely on accurate recall of the
      item and on records supporting the story.
    question: Whose claim to the camera should be believed?
    stronger: >-
      Before seeing the camera, correctly described the lens, a dent near the battery door and the
      strap's color. Fare card history shows a ride on that very train.
    weaker: >-
      Named the lens and the strap's color without being shown the camera, but mentioned no dent.
      Fare card history shows entry to that line within about an hour of the train in question.
    tie_1: >-
      Produced a receipt for that model, without a serial number, and a ticket for the right
      departure. Recalled the brand of the case and a spare battery inside, but no marks on the
      camera.
    tie_2: >-
      Accurately listed the spare battery and lens cloth in the side pocket and a scuff on the base.
      Says both the camera and the fare were bought with cash, and has a dated station coffee
      receipt.

  - id: disputed_sales_commission
    noun: Agent
    context: >-
      You are a brokerage's hearing officer. Two agents each testify to having first introduced a
      buyer, who cannot remember, and the one believed earns the $9,000 commission. Give weight to
      notes made at the time and to how the testimony holds up under questioning.
    question: Which agent should be believed?
    stronger: >-
      A calendar entry, time-stamped on the day, names the buyer and the property. Answered every
      follow-up directly, and the details given agreed with the building's layout and that
      afternoon's weather.
    weaker: >-
      Logged the showing in the client database four days afterward, naming the buyer. Answered most
      questions readily but had to correct the time of day when pressed.
    tie_1: >-
      Went over the visit room by room during an hour of questions without a contradiction. The
      written trace is a diary line from that week giving the address and the buyer's initials.
    tie_2: >-
      Sent a message to the office that evening recording a showing to the buyer by surname. At the
      hearing, could not recall where the meeting began and mixed up the order of two calls.

  - id: warehouse_damage_inquiry
    noun: Employee
    context: >-
      You investigate who left a freezer door open overnight, spoiling a shipment. Two employees
      each say they had gone before the door was last used. The one believed is cleared and keeps a
      bonus. Consider fit with electronic records and candor in past inquiries.
    question: Who should be believed and cleared?
    stronger: >-
      The stated departure time falls within two minutes of a parking gate scan. On two earlier
      occasions, came forward to report personal mistakes that nobody else had noticed.
    weaker: >-
      The claimed leaving time is about ten minutes off from a locker room badge swipe. In one
      previous inquiry, acknowledged a labeling mistake promptly after a supervisor asked about the
      pallet.
    tie_1: >-
      Once went to a manager unasked and took responsibility for a costly shipping error, knowing a
      write-up would follow. Remembers heading out at 9:40, whereas the handheld scanner was signed
      off at 9:48.
    tie_2: >-
      Says the shift ended at 9:45, which the time clock bears out to the minute. When questioned
      last year about a dented rack, admitted involvement at a second interview after being vague in
      the first.

  - id: tip_reward_source
    noun: Claimant
    context: >-
      You decide claims for a reward fund. An anonymous online tip led to the recovery of stolen
      paintings, and two people now attest to having sent it. The person believed collects $5,000.
      Test knowledge of the tip's unpublished contents and a demonstrable way of knowing the hiding
      place.
    question: Who should be believed about sending the tip?
    stronger: >-
      Repeated four of five withheld details from the message, including the color of a tarp. Rental
      papers confirm a storage unit directly across from the one where the paintings were found.
    weaker: >-
      Recounted three of the five details never released to the press. Delivery manifests confirm
      weekly stops at the storage facility's front office, some distance from the unit concerned.
    tie_1: >-
      Payroll shows night shifts at the storage site during the week the paintings arrived, with
      rounds passing that door. Of five confidential points in the message, got three right and
      could not remember the others.
    tie_2: >-
      Supplied four of the five confidential points, among which was an unusual phrase in the
      closing line. Reports seeing the paintings unloaded while helping a friend move, and the
      friend confirms the visit but not the date.

  - id: verbal_boat_sale
    noun: Buyer
    context: >-
      You referee a small claims matter. A boat dealer, now unreachable, took cash from two buyers
      for one skiff, and each testifies to having paid first. The buyer you believe keeps the boat.
      Look to specific, checkable recollection and to conduct right after the purchase.
    question: Whose testimony should be accepted?
    stronger: >-
      Recalls paying on Monday morning while a crane was lifting the next boat, which the yard's log
      confirms. Emailed an insurer about covering the skiff before noon that day.
    weaker: >-
      Recalls paying early on Monday during light rain, which weather records show fell on both
      Monday and Tuesday. Texted a friend about the new skiff on Tuesday afternoon, attaching a
      photograph from the dock.
    tie_1: >-
      Reserved a marina slip for a boat of that length on the morning of the claimed purchase.
      Describes the handover in general terms, and remembers little about who else was around or
      what was said.
    tie_2: >-
      Remembers a fuel truck blocking the gate and the dealer's lunch arriving, both verified for
      the claimed morning. Took no step as an owner until buying a trailer hitch three days later.
