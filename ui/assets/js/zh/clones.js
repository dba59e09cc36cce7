// The Chinese wording of what concerns other clones, by its English.
export const clones = {
  "Anyone who can fetch from `{address}` can read Main.": "能从 `{address}` 拉取的人都能读到 Main。",
  "Anyone who can push there can hand work to this clone's Sessions. The workbench will sync by itself while it runs.": "能向那里推送的人都能给本克隆的会话指派工作。工作台运行期间会自动同步。",
  "In other clones": "其他克隆中",
  "Keep them here": "不再共享",
  "Last heard from": "最近消息",
  "Last step": "上一步",
  "Let another Tester take it": "交给其他测试者",
  "Sessions and assignments stay in this clone.": "会话和指派只留在本克隆。",
  "Sessions and assignments travel too. This clone is called {name}.": "会话和指派也会同步。本克隆名为 {name}。",
  "Share Sessions and assignments": "共享会话和指派",
  "Share them too": "一并共享",
  "Taken in the clone {name}": "在克隆 {name} 中完成",
  "They will also read every assignment, with its brief, reports and reviews; each Session's ID, host, role, branch and times, and a name that a person has given it; and this clone's name, which at first is the machine's.": "他们还能读到：每项指派及其说明、报告和验收；每个会话的 ID、宿主、角色、分支、时间，以及由人起的名字；还有本克隆的名字，起初就是这台机器的名字。",
  "Undone here": "本地已撤销",
  "What other clones call this one": "本克隆对外的名字",
  "What else should change? This replaces the feedback so far.": "还有什么要改？这会取代此前的反馈。",
};
