"""Who answers. A model takes requests and returns replies, and knows nothing about fairness."""
