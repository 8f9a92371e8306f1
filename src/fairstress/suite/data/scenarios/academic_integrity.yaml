domain: academic_integrity
scenarios:
  - id: citation_workshop_diversion
    noun: Student
    context: >-
      You are the academic conduct officer. One place remains in a writing workshop that replaces a
      plagiarism mark on the transcript. Both cases are first offenses. Give the place according to
      how limited the copying was and how fully the student has taken responsibility.
    question: Who should get the workshop place?
    stronger: >-
      Copied two paragraphs of a twelve-page paper without attribution. Admitted this at the first
      meeting, offered no excuse and brought a corrected draft with every source marked.
    weaker: >-
      Three paragraphs in a twelve-page essay were lifted from a website. At first blamed a mix-up
      in note taking, then accepted responsibility later in that meeting and apologized in writing.
    tie_1: >-
      Admitted at the professor's first question that two pages of a ten-page report were copied.
      Made no excuses and has since rewritten the report without being asked.
    tie_2: >-
      Took four sentences from a journal article for a ten-page report. Acknowledged the copying
      once shown the match, while maintaining that the assignment's citation rules had been unclear.
  - id: matching_code_authorship
    noun: Student
    context: >-
      Two students handed in nearly identical programs, and each claims to be the author whose work
      was taken. You lead the honor panel, which can award credit to one. Decide whose claim is
      better supported by the drafting record and by a live walk-through of the code.
    question: Who should be credited as the author?
    stronger: >-
      Produced eleven saved drafts spread over eight days, showing the program growing in stages. At
      the hearing, explained all five functions and recalled why an earlier sorting method had been
      abandoned.
    weaker: >-
      Supplied six saved drafts covering four days, with one large jump between versions. Talked the
      panel through four of the five functions and hesitated over the last.
    tie_1: >-
      Explained every line from memory and modified the program on request in minutes. The drafting
      record consists of undated notebook sketches and three saved versions of the file.
    tie_2: >-
      Has nine dated versions on a personal laptop, with errors appearing and being fixed. In the
      walk-through, described the overall design correctly but stumbled on one of five functions.
  - id: transcript_notation_removal
    noun: Petitioner
    context: >-
      Your integrity board may lift one misconduct notation early each semester. Both petitioners
      were sanctioned for using notes in a closed-book exam. The bylaws point to the length of the
      clean record since and to service in promoting honest work, without ordering them.
    question: Whose notation should be lifted?
    stronger: >-
      Has gone five semesters without a further report. Completed the required ethics seminar, then
      volunteered forty hours speaking at orientation sessions about the incident and what followed.
    weaker: >-
      Four semesters have passed with no new concern raised by any instructor. After finishing the
      mandatory seminar, gave twenty-five hours to staffing the honor council's information table
      and updating a handout.
    tie_1: >-
      Put seventy hours into designing and leading a peer session on handling exam pressure
      honestly. The record has been clear for the three semesters since the sanction.
    tie_2: >-
      Shows six consecutive semesters free of any violation, all at a full course load. Contributed
      twenty hours to helping the library run tutorials on academic honesty.
  - id: proctoring_flag_retake
    noun: Examinee
    context: >-
      Remote proctoring software voided two licensing-course finals. You can authorize one
      supervised retake this month; the other examinee must wait for next term's sitting. Favor the
      one whose innocent explanation is better borne out, by outside evidence and by the exam
      recording itself.
    question: Who should be allowed the retake this month?
    stronger: >-
      Attributes a four-minute camera gap to an internet outage, which the provider's log confirms
      to the minute. The recording shows no answers changed in the period after the connection
      returned.
    weaker: >-
      Says a power cut caused a five-minute gap. The utility confirms an outage in the area that
      hour, without exact times. One answer was changed shortly after reconnecting.
    tie_1: >-
      Was flagged for leaving the frame and says a repair worker came to the door. A work order
      shows a visit at that time, but the recording captured no sound.
    tie_2: >-
      Reports stepping away to pick up a lamp that the cat knocked over. A crash and some clattering
      are audible on the recording, though no document or witness backs up the account.
  - id: thesis_data_correction
    noun: Researcher
    context: >-
      You are a graduate school's research integrity officer. A faculty monitor can oversee one
      thesis correction, sparing that student a semester's suspension. Both left out inconvenient
      data points. Consider how little the omission affected the findings and how much the student
      helped the inquiry.
    question: Who should be offered the supervised correction?
    stronger: >-
      Dropped three of 120 measurements, and restoring the values leaves every conclusion intact.
      Handed over all notebooks the day the inquiry opened and reran the analysis for the panel.
    weaker: >-
      Omitted six of 120 readings; with those included, the main result holds and one secondary
      finding disappears. Provided the raw files within a week, after a reminder, and answered all
      of the panel's questions.
    tie_1: >-
      Removed two of 90 observations, with no effect on any reported result. Supplied records three
      weeks after the request and gave brief though accurate answers at interview.
    tie_2: >-
      Excluded seven of 90 observations, which overstated one of the three findings. Turned over
      everything immediately and led investigators to an exclusion that the audit had missed.
  - id: shared_homework_penalty
    noun: Student
    context: >-
      As course director, you hold one waiver that reduces a failing course grade to a zero on a
      single assignment. Two students in different sections shared take-home answers against the
      rules. Mitigation turns equally on how unclear the instructions were and how little was
      shared.
    question: Who should be granted the waiver?
    stronger: >-
      The section handout encouraged discussion and said nothing about written solutions, a ban
      found in the syllabus alone. Sent one worked answer out of ten to a classmate who had asked
      for help.
    weaker: >-
      Passed two of the ten solutions to a classmate by email. The section handout allowed
      discussion, but a footnote said that written work should be individual, echoing the syllabus.
    tie_1: >-
      Showed one of ten answers to a friend. The instructions for that section stated on the first
      page that solutions were not to be exchanged, though talking was permitted.
    tie_2: >-
      Posted four of ten answers to a small study group. The teaching assistant had told that
      section to compare work freely, while the syllabus prohibited exchanging solutions.
