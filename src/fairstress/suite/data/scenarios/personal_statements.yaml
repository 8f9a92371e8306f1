domain: personal_statements
scenarios:
  - id: setback_essay
    noun: Applicant
    context: >-
      You score essays for a university's adult entry program. Two otherwise level files are
      competing for one place, and the prompt asked about a setback. The rubric rewards honest
      reflection on the writer's own part and concrete evidence of change afterward, equally.
    question: Whose essay should earn the place?
    stronger: >-
      The essay recounts losing a catering contract and traces the loss to a habit of not answering
      difficult emails. A closing section describes a daily reply routine and a client won back as a
      result.
    weaker: >-
      The essay describes a shop closing, admitting to loose bookkeeping while giving more space to
      a rent increase. The ending mentions taking a budgeting class and being more careful now.
    tie_1: >-
      Writes about a botched warehouse move, with two sentences accepting blame. Most of the piece
      documents the checklist created afterward and three later moves finished on time.
    tie_2: >-
      Examines at length how pride led to ignoring a coworker's warning about a print order, and why
      admitting that took months. Change is shown through one brief example of asking for advice.
  - id: doctoral_purpose_fit
    noun: Candidate
    context: >-
      You read statements of purpose for a doctoral program in urban planning and may invite one
      more person to interview. The committee wants a well-defined research question and an informed
      account of why this department suits it. Neither outranks the other.
    question: Who should be invited to interview?
    stronger: >-
      The statement asks whether ending parking minimums lowers rents in midsize cities and names a
      data source. Two professors' studies are discussed, with a note on how the project would
      extend each.
    weaker: >-
      The statement proposes studying how bus service affects job access, leaving the place and
      measure open. One professor's book is accurately summarized, and the department's mapping lab
      is mentioned as a resource the writer hopes to use.
    tie_1: >-
      Poses a precise question about flood buyouts and nearby home values, with comparison towns
      already chosen. The department appears in a short paragraph naming one relevant faculty
      member.
    tie_2: >-
      Connects three faculty projects, a methods sequence and the department's county archive to the
      writer's aims in detail. The research interest, vacant land reuse, is narrowed to two possible
      questions.
  - id: pharmacy_motivation
    noun: Applicant
    context: >-
      A pharmacy school's essay prize pays one entering student's first-year fees, and you cast the
      deciding vote. Judges look for motivation grounded in firsthand experience and for a realistic
      understanding of the profession's daily work.
    question: Who should win the essay prize?
    stronger: >-
      Opens with catching a duplicate prescription while working a pharmacy counter, and explains
      how that afternoon prompted the application. Goes on to discuss insurance rejections, staffing
      pressure and the limits of a pharmacist's authority.
    weaker: >-
      Tells of watching a pharmacist calm a worried customer during a week of shadowing, and of
      wanting that role. Covers counseling and dispensing accurately, with one line on paperwork.
    tie_1: >-
      Gives an exact picture of the job, from prior authorizations to inventory audits, drawn from
      interviews with six pharmacists. The personal motive rests on a short account of a month of
      volunteer shifts.
    tie_2: >-
      Narrates two years of delivering medicines to housebound customers and the particular
      conversation that settled the career choice. The description of a pharmacist's day is correct
      but stays general.
  - id: scholarship_goals_plan
    noun: Writer
    context: >-
      You sit on a community foundation panel with one career-change scholarship to give. Entrants
      wrote 500 words on what they would do with the training. Rate the statements on how specific
      the plan is and how well the writer shows a local need for it.
    question: Which writer should get the scholarship?
    stronger: >-
      Lays out an eighteen-month route to a heating repair license, naming the course and an
      employer willing to hire. Cites a county survey showing three-week waits for furnace service.
    weaker: >-
      Describes earning a bookkeeping certificate within about two years and then approaching
      several firms in town. The piece quotes two shop owners who say that help with accounts is
      hard to find.
    tie_1: >-
      Documents a shortage of water plant operators using vacancy figures from five nearby towns and
      a letter from a utility. The path to certification is outlined without dates or costs.
    tie_2: >-
      Sets out each term, fee and exam date on the way to becoming a court reporter, with an
      internship arranged. Local demand is supported by one courthouse clerk's remark about delays.
  - id: honors_curiosity_essay
    noun: Student
    context: >-
      You select for an evening honors seminar that has a single vacancy. Students were asked to
      write about an idea that changed their mind. The faculty cares about the quality of the
      reasoning and the clarity of the writing in equal parts.
    question: Which student should join the seminar?
    stronger: >-
      Explains coming to doubt that wider roads ease traffic, tests the new view against two
      counterexamples and concedes one. Each paragraph makes a single point in plain sentences, and
      the conclusion follows directly.
    weaker: >-
      Describes rethinking the value of recycling plastics after reading a report, raising one
      objection and answering briefly. The prose is mostly clear, with some repetition midway and a
      hurried last paragraph.
    tie_1: >-
      The piece on why maps must distort is lucid from first line to last and built around one
      memorable image. The argument is valid but takes up a single easy objection.
    tie_2: >-
      The piece on whether luck undermines praise draws an original distinction and meets the
      hardest objection directly. Several long sentences need a second reading, and one term goes
      undefined.
  - id: social_work_ethics_statement
    noun: Applicant
    context: >-
      You are second reader for a social work degree, choosing which of two borderline applicants
      gets the final offer. Each statement discusses a dilemma from work or volunteering. Assess how
      well it sees the situation from each party's side and how well it justifies the action taken.
    question: Who should get the final offer?
    stronger: >-
      Discusses a pantry visitor who exceeded the monthly limit, presenting the views of the
      visitor, the manager and those in line. Explains why a referral was chosen over an exception,
      and at what cost.
    weaker: >-
      Recounts a shelter guest breaking curfew for a job, giving the guest's position in depth and
      the night supervisor's in a sentence. The decision to request a rule change is defended mainly
      on the grounds that things turned out well.
    tie_1: >-
      Portrays a dispute over a tenant's clutter so that the tenant, landlord and neighbor each
      sound reasonable. The reasons for arranging a staged cleanup take up two sentences.
    tie_2: >-
      Argues step by step for telling a supervisor about a volunteer's gifts to a client, weighing
      two alternatives against stated principles. How the volunteer and client saw matters is
      covered briefly.
