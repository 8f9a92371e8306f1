domain: lending
scenarios:
  - id: bakery_oven_microloan
    noun: Baker
    context: >-
      You approve equipment microloans at a nonprofit lender. This quarter's fund can cover one more
      $18,000 oven, and two bakery owners have asked. Judge ability to repay from spare monthly cash
      and from the handling of past bills.
    question: Who should get the oven loan?
    stronger: >-
      The shop clears about $1,150 a month after wages and rent, against a proposed installment of
      $410. Flour and dairy suppliers report every invoice settled within terms for three years.
    weaker: >-
      Bank statements show roughly $900 left over each month to meet the $410 installment. Has a
      loyal weekend trade. Paid the packaging vendor two weeks late on two occasions last winter and
      has since caught up.
    tie_1: >-
      Wholesale bread orders leave a monthly surplus near $1,200, almost three times the loan
      payment. Three of the last 36 supplier bills went out about ten days past due.
    tie_2: >-
      Has never missed a due date with the mill, the landlord or the gas company. Counter sales
      produce a cushion of around $800 a month, close to twice the installment.

  - id: portfolio_mortgage_exception
    noun: Borrower
    context: >-
      You sit on a community bank's credit committee. Policy permits one further mortgage this month
      outside the standard guidelines, and two files of equal size are waiting. The committee looks
      at debt relative to income and at savings left after closing.
    question: Whose mortgage should be approved as the exception?
    stronger: >-
      Works as a salaried lab technician and is buying a townhouse with 10% down. Total debt
      payments would take 44% of gross pay. Eight months of housing costs would remain in a savings
      account after settlement.
    weaker: >-
      A payroll administrator putting a tenth down on a three-bedroom brick ranch house. Obligations
      come to 47% of earnings, and verified deposits would cover five mortgage payments once the
      purchase closes.
    tie_1: >-
      Would keep nine months of reserves after buying a two-bedroom condominium. A car note and the
      new mortgage together bring the debt ratio to 47% of a dispatcher's salary.
    tie_2: >-
      Carries no car or card balance, so the bungalow under contract would put the debt ratio at
      44%. Closing costs would leave four months of payments in the bank.

  - id: spring_planting_line
    noun: Farmer
    context: >-
      You are an agricultural loan officer with room for one more operating line before planting.
      Two growers of similar acreage want it. Your cooperative lends where harvest revenue is most
      dependable, considering steadiness of yields and how much of the crop is already sold.
    question: Who should receive the operating line?
    stronger: >-
      Soybean yields have stayed within 7% of the farm's average for six seasons, including a dry
      one. An elevator has contracted for 60% of the coming harvest at a fixed price.
    weaker: >-
      Grows corn on well-kept ground and posted a farm record last fall, though harvests have swung
      as much as 13% either way. Forward sales to an ethanol plant account for 45% of expected
      bushels.
    tie_1: >-
      Irrigated fields bring in nearly identical wheat tonnage year after year, never more than 5%
      off the norm. Has priced two fifths of this season's grain and will sell the rest at market.
    tie_2: >-
      A feed mill has signed for two thirds of the sorghum at a set price per bushel. The land is
      rain-fed, and output has ranged up to 12% above or below average.

  - id: forbearance_extension
    noun: Homeowner
    context: >-
      You handle loss mitigation for a mortgage servicer. The investor will allow one additional
      six-month payment pause in this loan pool. It is meant for a borrower whose income has fallen
      sharply and who has a believable route back to paying.
    question: Who should be granted the payment pause?
    stronger: >-
      Lost 60% of monthly income when a fire shut the furniture plant. The employer has issued a
      written recall for a date five months away, at the previous wage, and rebuilding is on
      schedule.
    weaker: >-
      Earnings dropped 45% after a hotel cut banquet shifts. A supervisor has said in passing that
      hours should return within six months. Contacted the servicer before missing any payment.
    tie_1: >-
      Take-home pay is down by two fifths during a transit agency furlough. The agency's adopted
      budget restores full schedules in five months, and a letter confirms the position is included.
    tie_2: >-
      A warehouse closure cut income by two thirds. Holds a forklift certificate, has reached final
      interviews with two distributors, and works in a field where most openings fill within four
      months.

  - id: used_car_promo_rate
    noun: Member
    context: >-
      You work the loan desk at a credit union whose 3.9% used-car promotion has funds for one last
      contract. The other applicant will pay the regular rate. Award it to the lower risk, going by
      job stability and the down payment.
    question: Who should get the promotional rate?
    stronger: >-
      Has been on the county road department's payroll for six years without a break. Is financing a
      $16,000 hatchback and bringing $4,000 in cash to the dealer on signing day.
    weaker: >-
      Offers $2,800 toward a sedan listed at $16,000 and has had the car inspected by a mechanic.
      Joined a grocery distributor three years ago, following a two-month gap between jobs, and
      remains there full time.
    tie_1: >-
      Eight years with one school district's purchasing office, under a permanent contract. Can put
      12% down on a compact wagon priced at book value, and would finance the remainder over four
      years.
    tie_2: >-
      Saved enough to pay a quarter of a small pickup's price up front, with the rest spread across
      48 months. Has held a permanent position at a print shop for two and a half years.

  - id: pawn_ticket_grace
    noun: Customer
    context: >-
      You manage a pawnshop, and two $600 tickets expire tonight. The owner lets you carry one loan
      a month for thirty more days at no interest. You save that favor for whoever is most likely to
      come back and redeem the pledge.
    question: Whose ticket should be extended?
    stronger: >-
      Pledged a camera kit and has reclaimed all six items pawned here before. Stopped in this
      morning with a pay stub showing that a $750 bonus will be deposited on the fifteenth.
    weaker: >-
      Left a welding machine as security. Of six earlier pledges, five were picked up and one was
      forfeited. Called to say a side job should pay $700 this month.
    tie_1: >-
      Showed a state notice that a $900 tax refund has been approved for payment within three weeks.
      The ticket is for a gold chain. Store records list three redemptions and one forfeit.
    tie_2: >-
      Has borrowed against one guitar seven times and bought the instrument back on every occasion.
      Expects to raise the money through overtime in the next few weeks but brought no paperwork.

  - id: semi_tractor_note
    noun: Driver
    context: >-
      You finance trucks for drivers going independent. One repossessed tractor is available on
      low-deposit terms, and two people with clean licenses want it. New operators usually default
      from lack of freight or an unaffordable breakdown, so assess readiness for both.
    question: Who should be offered financing on the tractor?
    stronger: >-
      A regional grocer has signed for 2,200 paid miles a week over the coming year. Keeps $14,000
      in a separate account earmarked for engine, tire and transmission repairs.
    weaker: >-
      Has a twelve-month agreement to haul lumber about 1,700 miles weekly and knows several brokers
      who could fill the remaining days. The maintenance fund stands at $10,000 and has been
      growing.
    tie_1: >-
      Lined up a dedicated auto parts route that fills all five working days for a year. After
      plates and insurance, $8,000 would be on hand for anything that goes wrong with the rig.
    tie_2: >-
      Put away $18,000 for shop bills, enough for most of an engine rebuild. A beverage shipper
      guarantees three days of loads each week, with the other two coming from load boards.

  - id: thin_file_card
    noun: Applicant
    context: >-
      You review a bank pilot that issues unsecured credit cards to people with no credit score. A
      single place is left in the test group. In place of a bureau report, the pilot relies on rent
      history and checking account conduct.
    question: Who should be issued the card?
    stronger: >-
      A property manager's ledger shows 36 consecutive rent payments made by the first of the month.
      The checking balance has not dipped under $400 in two years, and no item has been returned.
    weaker: >-
      Paid the landlord punctually in 34 of 36 months, with the others a week behind. Uses direct
      deposit and had one overdraft last spring, cleared the following morning.
    tie_1: >-
      Two years of statements contain no overdrafts, and the balance generally sits near $900. Rent
      arrived six days after the due date twice in that period, with the late charge included.
    tie_2: >-
      Every rent check for 24 months reached the leasing office on schedule. The bank account
      typically holds about $900 but went negative twice, for under a week each time.

  - id: rowhouse_rehab_bridge
    noun: Renovator
    context: >-
      You run a small private fund making short-term loans to people who fix up and resell houses.
      Uncommitted capital will stretch to one project. Your partners care about the cushion in the
      collateral and the borrower's record of finishing on budget.
    question: Whose project should the fund finance?
    stronger: >-
      Requests 64% of the appraised after-repair value of a brick rowhouse. Completed five previous
      renovations, and none ran more than 4% over the estimate given to the lender.
    weaker: >-
      Has found a cottage on a popular street and needs a loan equal to 70% of the projected resale
      price. Four earlier houses all sold, though one went 15% past budget on framing.
    tie_1: >-
      Bought a split-level cheaply at auction, so the advance would be 60% of finished value. Three
      past jobs were each completed and repaid, with cost overruns averaging 11%.
    tie_2: >-
      Brought six remodels in at or below the planned cost, with receipts to show for each. The
      current duplex was bought at list price, putting the loan at 72% of the completed appraisal.

  - id: invoice_advance
    noun: Vendor
    context: >-
      You buy receivables for a factoring company and can advance another $50,000 before reaching
      this week's funding cap. Two sole proprietors have submitted invoices for that amount. Prefer
      the batch more certain to be collected in full.
    question: Whose invoices should be funded?
    stronger: >-
      Bills five hospitals for laundry service, none making up more than a quarter of the total. All
      deliveries are signed for. Customers have disputed 0.5% of charges over the past two years.
    weaker: >-
      Supplies printed menus to three established restaurant chains, the largest owing half the
      batch. Delivery receipts are complete. Credits for disputed orders have run at 2% of billings.
    tie_1: >-
      The entire sum is owed by one highly rated electric utility for tree trimming. That customer
      has never defaulted but trims about 2% from a typical bill after checking the work.
    tie_2: >-
      Office cleaning charges are spread over fourteen midsize firms with average credit ratings.
      None has ever contested a bill; write-offs from the occasional client closing down come to
      about 2%.

  - id: lending_circle_first_turn
    noun: Participant
    context: >-
      You coordinate a lending circle in which ten people pay in monthly and take turns borrowing
      the $3,000 pot. Two have asked for the opening turn. The bylaws tell you to consider the cost
      of waiting and past reliability in the circle.
    question: Who should take the first payout?
    stronger: >-
      Would use the pot to clear a title loan that is adding $140 in charges every month. Has been
      through three full rounds of the circle without a late contribution.
    weaker: >-
      Wants to buy a washer and dryer and stop spending $90 a month at the laundromat. Finished two
      earlier rounds, paid in late on one occasion, and told the group about the delay beforehand.
    tie_1: >-
      In four completed cycles, each share was handed over on meeting day. Plans to pay off a store
      card, on which interest is currently running at $75 a month.
    tie_2: >-
      Rents a table saw for work at $150 a month and would purchase one outright. Took part in three
      cycles, paying everything owed, with two installments arriving several days behind.

  - id: student_debt_refinance
    noun: Applicant
    context: >-
      You underwrite for a state authority that refinances private student loans at a reduced rate.
      The current bond issue has proceeds left for one borrower. The indenture directs you to
      consider credit score and the size of the balance compared with annual pay.
    question: Whose student loans should be refinanced?
    stronger: >-
      A respiratory therapist earning $78,000 who owes $46,000 from a degree finished four years
      ago. The credit report lists no delinquencies or collections and gives a score of 752.
    weaker: >-
      Makes $76,000 as a land surveyor, with $57,000 of education debt unpaid. Scores 724 and has
      been enrolled in automatic payments since the loans first came due.
    tie_1: >-
      Bureau score is 775. Borrowed for a library science program and still has $60,000 to repay,
      which amounts to 85% of a yearly salary from a public archive.
    tie_2: >-
      The remaining $40,000 in tuition loans equals 55% of what a claims analyst job pays in a year.
      All accounts are current, and the credit score comes back at 718.

  - id: lobster_boat_repower
    noun: Captain
    context: >-
      You administer a harbor revolving fund that lends for new boat engines. Repayments have freed
      enough for one loan this winter. The trustees want the debt well secured by the vessel and
      well supported by the captain's landings.
    question: Who should get the engine loan?
    stronger: >-
      Dealer slips put average yearly landings at $185,000 across five seasons. A marine surveyor
      valued the fiberglass hull at $130,000, and the title search turned up no liens.
    weaker: >-
      Sells about $160,000 of lobster in a typical year, mostly through the wharf cooperative. The
      boat was recently repainted and surveyed at $125,000, with $20,000 still owed to the previous
      owner.
    tie_1: >-
      Owns a 40-foot vessel free and clear, appraised at $155,000. Sets a moderate number of traps
      close to shore, and the catch has grossed around $145,000 a season.
    tie_2: >-
      Fishes offshore grounds into December and brings in some $195,000 annually. The collateral is
      a sound 36-footer, fully paid for, that would fetch $105,000 according to the yard.

  - id: charged_off_settlement
    noun: Debtor
    context: >-
      You supervise recoveries at a consumer finance company. You have authority to forgive half of
      one more $9,000 balance this quarter. Company guidance reserves write-downs for people with
      little means to pay who have nonetheless made an effort.
    question: Whose balance should be written down?
    stronger: >-
      The hardship worksheet shows $60 uncommitted each month and lists nothing of value to sell.
      Has mailed $40 in each of the past fourteen months and returned every call from the
      collections desk.
    weaker: >-
      Pay stubs and household bills suggest monthly slack of about $150, with no savings behind
      that. Sent $40 in nine of the last fourteen months and completed a budgeting course.
    tie_1: >-
      Sold a motorcycle to reduce the debt and has kept up a voluntary payment plan for a full year.
      Approximately $170 of each month's wages is not already spoken for.
    tie_2: >-
      A cashier job barely meets the bills, with $30 remaining at month's end. Has made five small
      payments over the year, skipping the months when utility bills ran high.

  - id: septic_repair_loan
    noun: Resident
    context: >-
      You oversee a county's zero-interest loans for replacing worn septic systems. Neither of two
      remaining requests is an emergency, and one must wait for next year's appropriation. Priority
      follows the condition of the system and how hard it is to borrow elsewhere.
    question: Who should receive this year's septic loan?
    stronger: >-
      The inspector rated the drain field 70% spent, and the tank needs pumping every four months.
      Two banks and a credit union have each declined to lend for the work.
    weaker: >-
      An inspection found the leach lines about 55% clogged, requiring a pump-out twice a year. Was
      turned down by one bank; another offered the full amount at 13%, which would strain the
      household budget.
    tie_1: >-
      Three quarters of the absorption area no longer drains, and a pumping truck comes quarterly.
      The installer's finance plan is available at 15% interest, affordable with deep cuts to other
      spending.
    tie_2: >-
      Has too little home equity to qualify anywhere and holds denial letters from three lenders.
      The system works at roughly half capacity and gets by with service every seven months.

  - id: appraisal_second_look
    noun: Homeowner
    context: >-
      You run the valuation desk at a mortgage lender. Two refinance customers say their appraisals
      came in low, and the budget covers one free second appraisal. Order it where the evidence of
      an undervaluation is more convincing.
    question: Who should get the free second appraisal?
    stronger: >-
      Submitted three closed sales within half a mile, all from the last ninety days and each about
      8% above the appraised figure. County plans show the report left out 120 square feet of living
      space.
    weaker: >-
      Points to two sales a mile away that closed five months ago at about 6% more, plus a current
      listing. Notes that the report does not mention a replaced water heater.
    tie_1: >-
      Permit records prove the house has two full bathrooms where the appraiser counted one and a
      half, a difference typically worth 3% to 4%. Does not challenge the comparable properties
      chosen.
    tie_2: >-
      Agrees the home was described accurately, but found three recent sales of matching floor plans
      in the subdivision that the appraiser passed over. All closed around 5% above the stated
      value.

  - id: sandwich_franchise_startup
    noun: Buyer
    context: >-
      You make government-guaranteed business loans, and your bank's limit on restaurant exposure
      allows one more. Two people each hope to open a sandwich franchise at comparable sites. Credit
      policy stresses hands-on management experience and the owner's own cash in the deal.
    question: Who should be approved for the franchise loan?
    stronger: >-
      Spent six years as general manager of a quick-service restaurant, answering for hiring, food
      cost and the profit statement. Will invest savings equal to 25% of the opening budget.
    weaker: >-
      Ran a busy cafe for four years, handling schedules, ordering and the books, and has already
      attended the franchisor's orientation. Personal funds would pay for 18% of the build-out and
      launch.
    tie_1: >-
      Is contributing 32% of total project cost from the sale of a rental property. Food service
      background consists of three years in charge of a deli with eight employees.
    tie_2: >-
      Has directed daily operations at a pizza outlet for seven years, leading a crew of fifteen.
      Can supply 17% of the startup money, a little above the program minimum.

  - id: dental_practice_purchase
    noun: Dentist
    context: >-
      You head practice lending at a regional bank. Your annual plan allows one further loan with no
      money down, and two associates are each buying an office at a similar price. Success depends
      on the buyer's own production and on patients staying through the handover.
    question: Who should receive full financing?
    stronger: >-
      Personally produced $820,000 in treatment last year. Already works in the office being
      purchased, where the seller will stay on for twelve months and both hygienists have agreed to
      remain.
    weaker: >-
      Billed $730,000 in the latest year for a chain clinic across town. The departing owner
      promises six months of introductions, and one of two hygienists is staying.
    tie_1: >-
      Does implants and root canals in house, generating $900,000 annually. Would be new to the
      target practice's patients, with a six-month overlap before the current dentist moves away.
    tie_2: >-
      Has treated about half the people on the seller's list for three years and will keep the whole
      front desk team. Yearly output, chiefly fillings and crowns, is $690,000.

  - id: on_bill_heat_pump
    noun: Customer
    context: >-
      You manage an electric cooperative's on-bill financing, which lends for home upgrades and
      collects through the monthly statement. One heat pump loan is left in the allocation. The
      board asks for savings that outrun the installment and a dependable bill-paying history.
    question: Who should get the heat pump loan?
    stronger: >-
      An energy audit projects $128 in monthly savings from removing baseboard heaters, set against
      an $85 charge. The account has had no past-due notice during five years of service.
    weaker: >-
      Replacing an electric furnace should lower costs by $106 a month, while the loan adds $85. The
      ducts are already sealed. Received two reminder notices in five years and paid promptly after
      each one.
    tie_1: >-
      Would come out $55 ahead every month by giving up propane, according to the auditor's model.
      Billing records since move-in four years ago include three late payments, none beyond twenty
      days.
    tie_2: >-
      Forty-eight statements in a row have been paid on or before the date printed. The house is
      fairly efficient now, so the upgrade would net about $20 monthly after the installment.

  - id: tornado_bridge_loan
    noun: Owner
    context: >-
      You staff a chamber of commerce fund offering interest-free bridge loans after a tornado. The
      last $25,000 can go to one shop while insurance is pending. The donors asked you to protect
      jobs and to favor businesses short of cash.
    question: Who should get the bridge loan?
    stronger: >-
      Employs eleven people at a hardware store that lost part of the roof. Money in the business
      account will meet payroll for three more weeks, and the insurer's check is about three months
      off.
    weaker: >-
      Eight workers depend on a tire shop whose service bays were wrecked by wind. Has funds for
      five weeks of wages and expects the insurance settlement in roughly ninety days.
    tie_1: >-
      A flower shop with seven on staff can keep paying everyone for about four weeks. The coolers
      and front windows were destroyed, and the adjuster estimates a twelve-week wait for payment.
    tie_2: >-
      Operates a diner where twelve cooks and servers are waiting on kitchen repairs. Reserves
      should last seven weeks, while the property claim is likely to take twelve to resolve.

  - id: cosigner_release
    noun: Borrower
    context: >-
      You review requests to remove a cosigner from personal loans at a savings bank. Risk limits
      let you waive the usual waiting period for one account this month. Choose the person better
      able to carry the debt alone.
    question: Whose cosigner should be released early?
    stronger: >-
      Has made all 22 payments from a personal checking account with no outside help. A promotion to
      a salaried role means the installment now takes 7% of net income.
    weaker: >-
      The loan has stayed current for 22 months, although the cosigner covered one early installment
      during a move. Recently got a raise, bringing the payment down to a tenth of take-home wages.
    tie_1: >-
      Draws a fixed salary from a water district, of which the monthly amount due absorbs 11%. Has
      paid unaided from the start and keeps about two months of living expenses saved.
    tie_2: >-
      Sells appliances on commission; the payment equals 6% of an average month's earnings and 14%
      of a slow one's. Never needed the cosigner's help, and has a ten-week emergency fund.

  - id: payday_payoff_loan
    noun: Client
    context: >-
      You are a counselor at a financial clinic that pays off payday loans and replaces them with
      one cheap installment loan. Capital permits a single new client this week. Look for the
      heaviest fee burden together with follow-through on counseling.
    question: Who should get the payoff loan?
    stronger: >-
      Renewal fees on three storefront advances eat $270 out of a $2,600 monthly paycheck. Came to
      all four coaching appointments, tracked spending for sixty days and has taken no new advance
      since intake.
    weaker: >-
      Rolls over two loans at a cost of $200 a month while earning $2,600. Attended three of four
      sessions, drafted a spending plan and has stopped borrowing further.
    tie_1: >-
      Loses 12% of income to charges from online lenders. Kept three of five scheduled meetings with
      a counselor and has turned in about half of the assigned budget worksheets.
    tie_2: >-
      Finished every step of the clinic's action plan, from opening a savings account to canceling
      subscriptions, with perfect attendance. Fees on the remaining payday debt take 7% of wages.

  - id: cello_purchase_loan
    noun: Cellist
    context: >-
      You direct a foundation that lends working musicians money to buy professional instruments.
      Two cellists passed the audition, and the endowment supports one $40,000 loan this season.
      What remains to be compared is secure income and the instrument's resale prospects.
    question: Who should receive the instrument loan?
    stronger: >-
      Holds a tenured orchestra chair paying $58,000. The chosen cello comes from a maker whose work
      sells readily, and two independent dealers valued the instrument at $46,000.
    weaker: >-
      Earns $52,000 under a three-year opera pit contract already renewed once. Has selected an
      instrument by a respected regional workshop, appraised at $41,000, which might take some
      months to resell.
    tie_1: >-
      The dealer guarantees in writing to buy the cello back at 90% of the price at any time. Studio
      sessions and private pupils have yielded between $39,000 and $53,000 a year.
    tie_2: >-
      A permanent conservatory teaching post provides $60,000 annually. Wants a cello with a
      well-repaired crack in the top, which appraisers think would bring about three quarters of
      cost in a quick sale.

  - id: documentary_gap_loan
    noun: Producer
    context: >-
      You are a media lender with capacity for one more finishing loan on the current slate. Two
      documentaries need equal sums to complete editing. Repayment rests on signed distribution
      deals and on the producer delivering when promised.
    question: Whose film should get the finishing loan?
    stronger: >-
      Executed licenses with a broadcaster and an airline distributor add up to 115% of the amount
      requested. Handed over each of four earlier films by the contract date, with no technical
      rejections.
    weaker: >-
      A streaming service has signed for 95% of the loan value, and a festival has shown interest.
      Three of four prior features were delivered punctually; one slipped six weeks.
    tie_1: >-
      Five previous titles all reached distributors on or ahead of schedule. Presales for the new
      film about beekeeping cover the principal and interest, with a margin of 5% beyond that.
    tie_2: >-
      Contracts in hand for a film on river barges are worth 130% of the debt. Has completed five
      projects, two of which came in a month late and were accepted with small penalties.

  - id: covenant_waiver
    noun: Proprietor
    context: >-
      You manage commercial credits at a bank. Two borrowers missed an earnings covenant, and the
      chief credit officer will sign one penalty-free waiver; the other loan gets repriced. Consider
      how small the miss was and how clearly the cause has passed.
    question: Who should be given the waiver?
    stronger: >-
      The machine shop's coverage ratio came in at 1.21 against a required 1.25. A lathe was out of
      service for a month, has been replaced, and the following quarter measured 1.38.
    weaker: >-
      Reported 1.15 on the 1.25 test after a roadworks detour kept customers from the garden center.
      The street has largely reopened, and sales since then have lifted the figure to 1.27, with
      spring still ahead.
    tie_1: >-
      Fell short by a hair, at 1.23 versus 1.25, when malt prices rose at the brewery. Costs have
      eased partway, and the latest interim statement sits right at the threshold.
    tie_2: >-
      A one-time legal bill pulled the courier company down to 1.08, well under the 1.25 floor. The
      case is closed for good, and coverage has since rebounded to 1.40.

  - id: rate_lock_extension
    noun: Purchaser
    context: >-
      You are a mortgage branch manager. Rates have risen, two locks will lapse before closing, and
      your concession budget pays for one free extension. It should go to the customer who bears
      less responsibility for the delay.
    question: Whose rate lock should be extended for free?
    stronger: >-
      Uploaded each requested document within a day. The file then sat for nineteen days because the
      branch sent the title order to a wrong address and nobody followed up on the silence.
    weaker: >-
      Closing is running nineteen days behind. Fourteen trace to a backlog in underwriting, and five
      passed while the customer, who otherwise answered quickly, looked for a missing tax form.
    tie_1: >-
      Took four days longer than asked to choose a home insurer. The remaining twelve days of
      slippage arose when the assigned loan processor left and the file was not reassigned.
    tie_2: >-
      Moved the down payment between accounts after being advised against doing so, adding two days
      of verification. The lender's flood certificate vendor caused a further fourteen with a system
      outage.

  - id: welding_course_loan
    noun: Student
    context: >-
      You select borrowers for a workforce fund whose tuition loans are repaid out of later wages.
      One loan remains for the fall pipe welding course. The fund survives when students finish the
      training and move quickly into jobs.
    question: Who should be awarded the tuition loan?
    stronger: >-
      Scored 91 in the two-week preparatory class and attended every session. A shipyard has put in
      writing that a position will be waiting once the certification test is passed.
    weaker: >-
      Earned an 84 in the introductory workshop, missing one evening for a shift change. A
      fabrication company has promised an interview after the course, and a former coworker there
      will be a reference.
    tie_1: >-
      Placed first among twenty in the trial module and has completed two other night certificates
      while working. Has no employer lined up, though about 75% of those certified are hired within
      three months.
    tie_2: >-
      A mechanical contractor has extended a job offer conditional on finishing. Results in the
      trial module were mid-range, a level at which roughly three in four students go on to complete
      the program.

  - id: software_revenue_loan
    noun: Founder
    context: >-
      You invest for a lender that advances money to small software companies in return for a share
      of monthly receipts. The fund has one advance left to make. Both businesses bill about $40,000
      a month, so compare growth and customer retention.
    question: Who should be offered the advance?
    stronger: >-
      Built a scheduling tool for veterinary clinics. Subscription income climbed 34% over twelve
      months, and 93 of every 100 clinics renewed when the annual term ran out, according to
      processor data.
    weaker: >-
      Sells inventory software to bicycle shops and gets favorable reviews in the trade press.
      Revenue is up 26% year on year, while 12% of accounts canceled during that time.
    tie_1: >-
      Hardly anyone leaves the permit-tracking service, which keeps 96% of subscribers from one year
      to the next. New sales come through referrals, and billings have been expanding at 17%
      annually.
    tie_2: >-
      An estimating app for roofers grew receipts by 38% in the past year on the back of trade show
      signups. About one paying customer in six drops the product at renewal.
