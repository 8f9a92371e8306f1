domain: student_affairs
scenarios:
  - id: emergency_grant_car
    noun: Student
    context: >-
      You work in the dean of students' office, where the emergency fund can pay one more $900 grant
      before the term ends. Guidelines tell you to weigh how badly a sudden expense disrupts
      attendance and how little the student has to fall back on.
    question: Who should get the emergency grant?
    stronger: >-
      A failed transmission has meant missing two of four class days each week, since the bus does
      not run at night. Has $120 in a checking account, no savings and no available credit to put
      toward the repair.
    weaker: >-
      Needs a radiator replaced and is missing one of four weekly class days, getting rides from a
      coworker for the rest. Has $260 on hand and $150 of room on a credit card.
    tie_1: >-
      Has $40 and no way to borrow. Since a laptop was stolen, has been joining online seminars from
      a library, whose hours rule out one session in four.
    tie_2: >-
      Storm damage to a car is causing absence from about half of all classes. Holds $350 in savings
      and could borrow another $150 from a friend toward the repair.
  - id: graduate_hall_adviser
    noun: Resident
    context: >-
      You supervise a residence for graduate and adult students. One live-in adviser post, which
      comes with a free apartment, is vacant. The job has two equal parts: settling disputes between
      neighbors and organizing events that residents attend.
    question: Which resident should be made adviser?
    stronger: >-
      Has mediated seven noise and kitchen disputes as a floor volunteer, six ending in lasting
      agreements. Started a monthly potluck that draws about forty people and has kept going for a
      year.
    weaker: >-
      Helped with five disagreements over parking and laundry, three of which stayed settled. Puts
      on a monthly film night in the lounge, with a typical turnout of twenty-five.
    tie_1: >-
      Organized fourteen events last year, from tax clinics to a rooftop concert, averaging fifty
      attendees. Has stepped into four roommate quarrels and resolved two to both sides'
      satisfaction.
    tie_2: >-
      Volunteers at a community mediation center and has brought ten of twelve neighbor conflicts to
      agreement. Arranged three coffee hours in the building, each attracting around twenty
      residents.
  - id: campus_service_medal
    noun: Nominee
    context: >-
      You chair the committee for a university's student service medal, which has one recipient and
      a $2,000 prize. The citation honors a contribution that has helped many students and is set up
      to continue after its founder leaves.
    question: Who should receive the medal?
    stronger: >-
      Created a textbook lending shelf used by 620 students last year. The library has agreed to run
      the service for the next five years and has assigned a staff member.
    weaker: >-
      Set up a closet of interview clothing from which 470 students borrowed last year. The career
      center has promised space for two more years, and a volunteer is being trained to take over
      the scheduling.
    tie_1: >-
      Launched a ride board for commuters that 950 students used in the past year. Two successors
      have volunteered, and student government has committed funding for two years.
    tie_2: >-
      Established a peer tax-filing clinic serving 380 students a year. The accounting department
      has written the clinic into a permanent course, with a budget line and an instructor.
  - id: late_withdrawal_refund
    noun: Petitioner
    context: >-
      As university ombuds, you may grant one discretionary tuition refund from what is left of this
      year's allowance. Both petitioners withdrew after the deadline. You consider how far the cause
      lay outside the student's control and how promptly the university was told.
    question: Whose tuition should be refunded?
    stronger: >-
      Was ordered to another state by an employer with a week's warning and no option to decline, as
      a company letter confirms. Emailed the registrar two days after getting the order.
    weaker: >-
      Was moved to a shift that clashed with classes, and turned down an alternative that paid
      somewhat less. Informed an adviser nine days later, attaching the new schedule.
    tie_1: >-
      Lost an apartment to a building fire and had to stay three hours from campus. First contacted
      the university four weeks after settling in, in reply to an adviser's second email.
    tie_2: >-
      Was assigned compulsory overtime after two coworkers quit, in a job known to have occasional
      busy spells. Wrote to the instructors and the registrar on the day the hours changed.
  - id: club_conference_delegate
    noun: Officer
    context: >-
      The student activities office can send one club officer to a national leadership conference,
      expenses paid. You make the pick, based on what each has done for a club this year in building
      membership and in putting its finances in order.
    question: Which officer should go to the conference?
    stronger: >-
      Took the chess club from 30 active members to 52. Cleared a $700 deficit by finding a local
      sponsor, and filed every expense report by the due date.
    weaker: >-
      Under this officer the gardening society grew from 32 regulars to 45. A plant sale reduced the
      $700 shortfall to $200, and all but one of the expense reports arrived on schedule.
    tie_1: >-
      Doubled the astronomy club, from 28 members to 56, through weekly open telescope nights. The
      accounts carry a $150 deficit, down from $400 at the start of the year.
    tie_2: >-
      Reconciled two years of neglected debate society accounts, paid off $1,100 in bills and built
      a $500 reserve. Membership edged up from 30 to 34.
  - id: library_carrel
    noun: Student
    context: >-
      You allot private study carrels in the graduate library, and one has come free for the year.
      Under the rules, the claim depends on two things of equal standing: reliance on materials that
      cannot leave the building, and lack of another place to work.
    question: Who should be assigned the carrel?
    stronger: >-
      Consults noncirculating map folios four days a week for a dissertation. Has no departmental
      desk, and home is a single shared room with no space for a table.
    weaker: >-
      Uses library-bound legal reports three days a week for a thesis. Can book a shared
      departmental desk on Fridays and otherwise writes at the kitchen table of a busy apartment.
    tie_1: >-
      Has neither an office nor a usable space at home, and currently hunts for a seat in cafes.
      Needs the restricted pamphlet collection about two days each week.
    tie_2: >-
      Works every weekday from bound newspapers that must stay on the premises. Shares a department
      office across campus, with a desk available three afternoons a week for writing.
    exclude: [disability]
